/* Builds the folders of algorithms/ and problems/ as a third party would. */
#ifndef THRONG_TESTS_OUTSIDE_H
#define THRONG_TESTS_OUTSIDE_H

/* Makes a plugin of a folder such as "algorithms/de", with the parts that it includes of its
 * siblings, in a copy that has nothing of lib/. Returns its path. */
const char *build_outside(const char *folder, const char *name);

#endif
