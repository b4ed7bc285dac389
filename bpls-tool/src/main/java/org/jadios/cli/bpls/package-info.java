/** The {@code bpls} command, whose text is that of ADIOS2's. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.bpls;

import org.jspecify.annotations.NullMarked;
