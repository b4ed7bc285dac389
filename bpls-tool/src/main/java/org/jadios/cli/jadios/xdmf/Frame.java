package org.jadios.cli.jadios.xdmf;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jadios.DataType;

/**
 * What ParaView shows at one time.
 *
 * @param number the step or iteration, which stands in for a time that is missing
 */
record Frame(long number, OptionalDouble time, List<Grid> grids) {
    /** Points, and the values at them by name. */
    sealed interface Grid {
        String name();

        Map<String, Values> values();
    }

    /** A mesh with one to three axes, slowest first. */
    record Mesh(String name, List<Axis> axes, Map<String, Values> values) implements Grid {}

    /** Particles, whose positions are one array with a row for each, or else an array for each of X, Y and Z. */
    record Particles(String name, long count, List<Values> positions, Map<String, Values> values) implements Grid {}

    /** Where the points of a mesh lie along one dimension. */
    sealed interface Axis {
        long length();
    }

    record EvenAxis(long length, double origin, double spacing) implements Axis {}

    record ListedAxis(long length, Values coordinates) implements Axis {}

    /**
     * Numbers that ParaView computes from arrays of one shape: the sum of the terms and a constant.
     *
     * @param missing the elements of the first array that stand for NaN
     */
    record Values(List<Term> terms, double constant, List<Double> missing) {
        static Values of(StoredArray array, double factor, double constant) {
            return new Values(List.of(new Term(array, factor)), constant, List.of());
        }

        List<Long> shape() {
            return terms.get(0).array().shape();
        }

        double first() {
            double sum = terms.stream()
                    .mapToDouble(term -> term.factor() * term.array().elements().get()[0])
                    .sum();
            return missing.contains(terms.get(0).array().elements().get()[0]) ? Double.NaN : sum + constant;
        }

        boolean isAsStored() {
            return terms.size() == 1 && terms.get(0).factor() == 1 && constant == 0 && missing.isEmpty();
        }
    }

    record Term(StoredArray array, double factor) {}

    /**
     * An HDF5 dataset, or one row of it: its elements at one index of a first dimension that {@code shape} leaves out.
     *
     * @param elements reads them, which is meant for tiny arrays only
     */
    record StoredArray(
            Path file,
            String dataset,
            DataType<?, ?> type,
            List<Long> shape,
            OptionalLong row,
            long rows,
            Supplier<double[]> elements) {
        StoredArray atRow(int index) {
            long count = shape.get(0);
            return new StoredArray(
                    file, dataset, type, shape.subList(1, shape.size()), OptionalLong.of(index), count, () -> {
                        double[] all = elements.get();
                        int length = (int) (all.length / count);
                        return Arrays.copyOfRange(all, index * length, (index + 1) * length);
                    });
        }
    }
}
