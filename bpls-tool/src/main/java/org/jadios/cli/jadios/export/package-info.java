/** {@code jadios export}. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.jadios.export;

import org.jspecify.annotations.NullMarked;
