/**
 * Small programs to copy, on the public API alone. Internal: not covered by the compatibility promise.
 *
 * <p>{@link org.jadios.examples.Example} only reads the command line and starts the ranks.
 */
@NullMarked
package org.jadios.examples;

import org.jspecify.annotations.NullMarked;
