/** Internal, and outside the compatibility promise: ADIOS2's {@code blosc} operator, for reading and writing. */
@NullMarked
package org.jadios.codec.blosc;

import org.jspecify.annotations.NullMarked;
