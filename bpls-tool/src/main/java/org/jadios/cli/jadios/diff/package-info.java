/** {@code jadios diff}. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.jadios.diff;

import org.jspecify.annotations.NullMarked;
