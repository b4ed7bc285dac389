/** Internal, and outside the compatibility promise: the files that make up a BP5 dataset. */
@NullMarked
package org.jadios.bp.bp5.layout;

import org.jspecify.annotations.NullMarked;
