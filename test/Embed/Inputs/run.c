// Calls the functions of the samples and of the example. The exit code is the first wrong one.
long frame(long, long, long, long, long, long, long, long, long);
long pick(long) __asm__("pick \"one\"");
double scale(double);
long sum(const long *, const long *);

long pair[2] __asm__("odd: name") = {5, 6};
long bias = 1000;

long report(long total) { return -total; }

static int check(void) {
  const int right[] = {frame(50, 0, 0, 0, 0, 0, 0, 0, 8) == 42,
                       pick(0) == 100,
                       pick(1) == 0x27225c0a,
                       pick(2) == 6,
                       scale(3) == 3 * 0.1,
                       sum(pair, pair + 2) == -1011};
  for (unsigned index = 0; index != sizeof right / sizeof *right; ++index)
    if (!right[index])
      return index + 1;
  return 0;
}

void _start(void) {
  register long code __asm__("a0") = check();
  __asm__ volatile("li a7, 93; ecall" : : "r"(code) : "a7");
}
