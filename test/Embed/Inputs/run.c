// Calls the functions of the samples and of the example. The exit code is the first wrong one.
long frame(long, long, long, long, long, long, long, long, long);
long pick(long) __asm__("pick \"one\"");
double scale(double);
long sum(const long *, const long *);

long lowered(__int128, unsigned, double);
struct Widest {
  unsigned long words[4];
};
struct Widest widest(long, long, long, long, long, long, long, long, struct Widest);

long pair[2] __asm__("odd: name") = {5, 6};
long bias = 1000;

long report(long total) { return -total; }

__int128 __divti3(__int128 dividend, __int128 divisor) {
  return dividend == (__int128)3 << 80 && divisor == -3 ? -((__int128)1 << 80) : 0;
}

long weigh(__int128 third, unsigned square, double x, long a, long b, long c, long d, long e, long f,
           long g) {
  return third == -((__int128)1 << 80) && square == 30 * 30 % 512 && x == 2.5
             ? a + 10 * (b + 10 * (c + 10 * (d + 10 * (e + 10 * (f + 10 * g)))))
             : 0;
}

static int check(void) {
  const struct Widest moved = widest(0, 0, 0, 0, 0, 0, 0, 68, (struct Widest){{1, 2, 3, 4}});
  const int right[] = {frame(50, 0, 0, 0, 0, 0, 0, 0, 8) == 42,
                       pick(0) == 100,
                       pick(1) == 0x27225c0a,
                       pick(2) == 6,
                       scale(3) == 3 * 0.1,
                       sum(pair, pair + 2) == -1011,
                       lowered((__int128)3 << 80, 30, 2.5) == 7654322,
                       moved.words[0] == 0 && moved.words[1] == 16 && moved.words[3] == 48};
  for (unsigned index = 0; index != sizeof right / sizeof *right; ++index)
    if (!right[index])
      return index + 1;
  return 0;
}

void _start(void) {
  register long code __asm__("a0") = check();
  __asm__ volatile("li a7, 93; ecall" : : "r"(code) : "a7");
}
