/** {@code jadios xdmf}. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.jadios.xdmf;

import org.jspecify.annotations.NullMarked;
