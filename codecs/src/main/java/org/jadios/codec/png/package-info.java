/** Internal, and outside the compatibility promise: ADIOS2's {@code png} operator, for reading. */
@NullMarked
package org.jadios.codec.png;

import org.jspecify.annotations.NullMarked;
