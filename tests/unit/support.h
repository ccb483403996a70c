/* What the Check suites share. */
#pragma once

#include <check.h>
#include <stdint.h>
#include <stdlib.h>

/* Check has a macro of this name too. */
#undef fail

#include "base/text.h"
#include "case/case.h"

static inline void assert_ok(Error error) {
  if (error) {
    ck_abort_msg("%s", error->message);
    abort();
  }
}

static inline void assert_refused(Error error, const char *cause) {
  ck_assert_msg(error, "accepted; expected \"%s\"", cause);
  ck_assert_int_eq(error->kind, ERROR_INPUT);
  ck_assert_msg(strstr(error->message, cause), "\"%s\" lacks \"%s\"", error->message, cause);
}

static inline Error parse_case(Pool *pool, const char *text, const char *override,
                               Case *flow_case) {
  return case_parse(pool, (InputFile){"test.cfg", text, strlen(text)},
                    (Overrides){override != NULL, &override}, flow_case);
}

/* SplitMix64, so that a loop test's index is its seed on any computer. */
static inline double uniform(uint64_t *seed, double low, double high) {
  uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return low + (high - low) * (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static inline int choose(uint64_t *seed, int count) {
  return (int)uniform(seed, 0, count);
}

static inline int run_suite(const char *name, TCase *tests) {
  Suite *suite = suite_create(name);
  tcase_set_timeout(tests, 300);
  suite_add_tcase(suite, tests);
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_ENV);
  int failures = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
