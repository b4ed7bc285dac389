/**
 * Internal, and outside the compatibility promise: parses the values of parameters as users type them, for the core, the
 * engines and the codecs.
 */
@NullMarked
package org.jadios.parameter;

import org.jspecify.annotations.NullMarked;
