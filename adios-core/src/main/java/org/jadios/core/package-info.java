/** Internal, and outside the compatibility promise: the entry point's implementation, which joins IOs to engines. */
@NullMarked
package org.jadios.core;

import org.jspecify.annotations.NullMarked;
