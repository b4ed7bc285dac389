/** Internal, and outside the compatibility promise: ADIOS2's {@code null} operator, which stores the plain bytes. */
@NullMarked
package org.jadios.codec.plain;

import org.jspecify.annotations.NullMarked;
