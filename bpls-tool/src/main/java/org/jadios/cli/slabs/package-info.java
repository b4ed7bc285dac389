/** Cuts large boxes into pieces that fit in memory. Internal: not covered by the compatibility promise. */
@NullMarked
package org.jadios.cli.slabs;

import org.jspecify.annotations.NullMarked;
