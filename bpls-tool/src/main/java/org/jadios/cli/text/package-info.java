/** What the commands share: output, failures and C's number formats. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.text;

import org.jspecify.annotations.NullMarked;
