/** Internal, and outside the compatibility promise: compression, shared by all engines. */
@NullMarked
package org.jadios.codec;

import org.jspecify.annotations.NullMarked;
