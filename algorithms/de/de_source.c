#include "de_source.h"

THRONG_EMBED(de_text, "algorithms/de/de.h");
const throng_source de_source = {"de.h", de_text};
