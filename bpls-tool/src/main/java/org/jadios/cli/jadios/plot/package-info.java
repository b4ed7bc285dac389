/** {@code jadios plot}. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.jadios.plot;

import org.jspecify.annotations.NullMarked;
