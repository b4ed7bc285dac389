/** Internal, and outside the compatibility promise: the step protocol and the checks across ranks. */
@NullMarked
package org.jadios.core.write;

import org.jspecify.annotations.NullMarked;
