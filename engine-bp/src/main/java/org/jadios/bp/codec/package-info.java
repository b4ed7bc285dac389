/** Internal: the payloads of ADIOS2's operators, which are the same in BP3, BP4 and BP5. */
@NullMarked
package org.jadios.bp.codec;

import org.jspecify.annotations.NullMarked;
