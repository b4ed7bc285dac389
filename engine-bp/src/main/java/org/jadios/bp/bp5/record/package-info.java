/**
 * Internal, and outside the compatibility promise: the encoding and decoding of BP5's records. It works on bytes in memory
 * and knows no files, so that it also serves engines that send the records over a network.
 */
@NullMarked
package org.jadios.bp.bp5.record;

import org.jspecify.annotations.NullMarked;
