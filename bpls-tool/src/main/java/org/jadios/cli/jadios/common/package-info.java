/** What the subcommands share. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.jadios.common;

import org.jspecify.annotations.NullMarked;
