/**
 * Internal, and outside the compatibility promise: the interfaces that a codec implements, and the registry through
 * which the engines find codecs. Each codec lives in a sub-package.
 */
@NullMarked
package org.jadios.codec;

import org.jspecify.annotations.NullMarked;
