/* Feeds the case reader, its overrides and the profile reader. A form feed starts an override. */
#include "case/profile.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  SCOPED Pool pool = {0};
  char *text = pool_allocate(&pool, size + 1, 1);
  if (!text)
    return 0;
  memcpy(text, data, size);
  profile_parse(&pool, (InputFile){"fuzz.csv", text, size}, &(Profile){0});

  char *split = memchr(text, '\f', size);
  const char *override = split ? split + 1 : NULL;
  if (split)
    *split = '\0';
  Case flow_case;
  InputFile file = {"fuzz.cfg", text, split ? (size_t)(split - text) : size};
  if (case_parse(&pool, file, (Overrides){split != NULL, &override}, &flow_case))
    return 0;
  /* Restarts read the resolved case back, so it must be valid syntax. */
  config_setting_t *root;
  if (document_parse(&pool, (InputFile){"resolved", flow_case.resolved, strlen(flow_case.resolved)},
                     &root))
    abort();
  return 0;
}
