/** Internal, and outside the compatibility promise: ADIOS2's {@code bzip2} operator, for reading. */
@NullMarked
package org.jadios.codec.bzip2;

import org.jspecify.annotations.NullMarked;
