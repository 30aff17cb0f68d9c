# Usage: select_alike.sh TABLE TRIPLE FILE...
# Fails unless the table selects each file as the built-in target does.
set -euo pipefail
unset TESSEL_COVERAGE
for file in "${@:3}"; do
  tessel-llc -mtriple=$2 "$file" -o built-in.mir
  tessel-llc -mtriple=$2 -table="$1" "$file" | diff built-in.mir -
done
