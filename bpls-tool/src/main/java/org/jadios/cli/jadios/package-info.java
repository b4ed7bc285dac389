/** The {@code jadios} command. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.jadios;

import org.jspecify.annotations.NullMarked;
