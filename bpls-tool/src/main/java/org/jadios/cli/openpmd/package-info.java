/** What the commands know of openPMD: where a dataset keeps its iterations, and what a copy must store to stay readable. */
@NullMarked
package org.jadios.cli.openpmd;

import org.jspecify.annotations.NullMarked;
