/** Internal, and outside the compatibility promise: parameters, operations and configuration files. */
@NullMarked
package org.jadios.core.config;

import org.jspecify.annotations.NullMarked;
