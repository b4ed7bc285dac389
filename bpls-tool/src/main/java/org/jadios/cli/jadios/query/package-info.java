/** The commands that ask questions about the elements of a dataset: {@code jadios stats} and {@code jadios query}. */
@NullMarked
package org.jadios.cli.jadios.query;

import org.jspecify.annotations.NullMarked;
