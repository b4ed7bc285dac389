/** {@code jadios verify} and {@code jadios repair}. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.jadios.check;

import org.jspecify.annotations.NullMarked;
