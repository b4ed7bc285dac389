/** The commands {@code bpls} and {@code jadios}. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli;

import org.jspecify.annotations.NullMarked;
