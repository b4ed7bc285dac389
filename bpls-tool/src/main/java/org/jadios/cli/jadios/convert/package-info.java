/** {@code jadios convert}. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.jadios.convert;

import org.jspecify.annotations.NullMarked;
