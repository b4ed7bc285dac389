/** Internal, and outside the compatibility promise: ADIOS2's {@code zfp} operator, for reading. */
@NullMarked
package org.jadios.codec.zfp;

import org.jspecify.annotations.NullMarked;
