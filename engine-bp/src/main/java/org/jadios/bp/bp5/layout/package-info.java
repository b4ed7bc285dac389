/** Internal, and outside the compatibility promise: BP5's stored structures, each with its encoding and decoding. */
@NullMarked
package org.jadios.bp.bp5.layout;

import org.jspecify.annotations.NullMarked;
