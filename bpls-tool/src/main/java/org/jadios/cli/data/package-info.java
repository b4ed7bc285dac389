/** How both commands choose data and read it in little memory. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.data;

import org.jspecify.annotations.NullMarked;
