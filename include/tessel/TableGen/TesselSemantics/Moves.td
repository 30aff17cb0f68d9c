// The standard and generic instructions that only move bits.

def : Semantics<[COPY, COPY_TO_REGCLASS, ARITH_FENCE], "anyext($1)">;
def : Semantics<[IMPLICIT_DEF, INIT_UNDEF, G_IMPLICIT_DEF], "undef">;
def : Semantics<[EXTRACT_SUBREG], "anyext(trunc($1 >> subreg_offset($2), subreg_size($2)))">;
def : Semantics<[INSERT_SUBREG], "insert_subreg(anyext($1), $2, $3)">;
def : Semantics<[SUBREG_TO_REG], "insert_subreg(undef, $2, $3)">;
def : Semantics<[REG_SEQUENCE], "reg_sequence(undef, 1)">;
def : SemanticFunctions<[{
  insert_subreg(whole, part, index) =
      insert(whole, anyext(part, subreg_size(index)), subreg_offset(index));
  reg_sequence(whole, i) = i + 1 >= operand_count ? whole :
      reg_sequence(insert_subreg(whole, operand(i), operand(i + 1)), i + 2);
}]>;

def : Semantics<[G_CONSTANT, G_FCONSTANT, G_FRAME_INDEX, G_GLOBAL_VALUE, G_CONSTANT_POOL,
                 G_BLOCK_ADDR, G_JUMP_TABLE, G_BITCAST, G_CONSTANT_FOLD_BARRIER], "$1">;
def : Semantics<[G_FREEZE], "freeze($1)">;
def : Semantics<[G_ASSERT_ZEXT], "elementwise; poison($1 != zext_from($1, $2)); $1">;
def : Semantics<[G_ASSERT_SEXT], "elementwise; poison($1 != sext_from($1, $2)); $1">;
def : Semantics<[G_ASSERT_ALIGN], "elementwise; poison($1 & $2 - 1); $1">;

def : Semantics<[G_PTRTOINT, G_INTTOPTR], "elementwise; zext($1)">;
def : Semantics<[G_ANYEXT], "elementwise; anyext($1)">;
def : Semantics<[G_SEXT], "elementwise; sext($1)">;
def : Semantics<[G_ZEXT], [{ elementwise; poison(flag("nneg") && sign($1)); zext($1) }]>;
def : Semantics<[G_SEXT_INREG], "elementwise; sext_from($1, $2)">;
def : Semantics<[G_TRUNC], [{
  elementwise;
  poison(flag("nuw") && zext(trunc($1), width($1)) != $1);
  poison(flag("nsw") && sext(trunc($1), width($1)) != $1);
  trunc($1)
}]>;

def : Semantics<[G_MERGE_VALUES, G_BUILD_VECTOR, G_CONCAT_VECTORS], "inputs">;
def : Semantics<[G_BUILD_VECTOR_TRUNC], "inputs(width($0) / elements($0))">;
def : Semantics<[G_UNMERGE_VALUES], "results(inputs)">;
def : Semantics<[G_SPLAT_VECTOR], "elementwise; trunc($1)">;
def : Semantics<[G_EXTRACT], "$1[$2 + width($0) - 1 : $2]">;
def : Semantics<[G_INSERT], "insert($1, $2, $3)">;
def : Semantics<[G_EXTRACT_SUBVECTOR], "trunc($1 >> $2 * (width($1) / elements($1)))">;
def : Semantics<[G_INSERT_SUBVECTOR], "insert($1, $2, $3 * (width($1) / elements($1)))">;
def : Semantics<[G_EXTRACT_VECTOR_ELT], [{
  poison($2 >= elements($1));
  trunc($1 >> zext($2, 32) * width($0))
}]>;
def : Semantics<[G_INSERT_VECTOR_ELT], [{
  poison($3 >= elements($1));
  let place = zext($3, 32) * width($2);
  $1 & ~(zext(ones(width($2))) << place) | zext($2) << place
}]>;

def : Semantics<[G_SELECT], [{
  elementwise;
  let chosen = from_boolean($1) ? $2 : $3;
  width($0) == 16 || width($0) == 32 || width($0) == 64 ? fast_math(chosen) : chosen
}]>;
