/** {@code jadios dump}. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.jadios.dump;

import org.jspecify.annotations.NullMarked;
