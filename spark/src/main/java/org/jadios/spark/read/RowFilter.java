package org.jadios.spark.read;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jadios.Condition;
import org.jspecify.annotations.Nullable;

/** One of Spark's filters, with every {@code NOT} moved into a leaf. What is unknown at a NULL is then simply not true. Immutable. */
sealed interface RowFilter {
    static RowFilter constant(boolean value) {
        return value ? new Every(List.of()) : new Either(List.of());
    }

    /**
     * What is known of a step.
     *
     * @param variables the names of those that it has, or null before its metadata has been read
     */
    record StepFacts(
            int ndim, long step, long fileNumber, @Nullable Set<String> variables) {}

    /** Returns a part of a step that holds every row for which this is true. */
    Restriction restrict(StepFacts step);

    /** Returns whether those are the only rows that the part holds, so that Spark need not test them. */
    boolean isExact();

    default Stream<RowFilter> leaves() {
        return Stream.of(this);
    }

    /** Is true where all its terms are. */
    record Every(List<RowFilter> terms) implements RowFilter {
        @Override
        public Restriction restrict(StepFacts step) {
            Restriction left = Restriction.all(step.ndim);
            for (int i = 0; i < terms.size() && !left.isEmpty(); i++) {
                left = left.and(terms.get(i).restrict(step));
            }
            return left;
        }

        @Override
        public boolean isExact() {
            return terms.stream().allMatch(RowFilter::isExact);
        }

        @Override
        public Stream<RowFilter> leaves() {
            return terms.stream().flatMap(RowFilter::leaves);
        }
    }

    /** Is true where any of its terms is. */
    record Either(List<RowFilter> terms) implements RowFilter {
        @Override
        public Restriction restrict(StepFacts step) {
            return Restriction.anyOf(
                    terms.stream().map(term -> term.restrict(step)).toList(), step.ndim);
        }

        @Override
        public boolean isExact() {
            return leaves().allMatch(
                            leaf -> leaf instanceof Within within ? within.column.isPerStep() : leaf.isExact());
        }

        @Override
        public Stream<RowFilter> leaves() {
            return terms.stream().flatMap(RowFilter::leaves);
        }
    }

    /** Is true where a column that is no variable has one of some numbers. */
    record Within(TableColumn column, Intervals set) implements RowFilter {
        @Override
        public Restriction restrict(StepFacts step) {
            Restriction all = Restriction.all(step.ndim);
            return switch (column.role()) {
                case STEP -> set.contains(step.step) ? all : Restriction.none(step.ndim);
                case FILE_NUMBER -> set.contains(step.fileNumber) ? all : Restriction.none(step.ndim);
                case BLOCK -> all.withBlocks(set);
                case INDEX -> all.withIndices(column.dimensions(), set);
                case VARIABLE -> throw new IllegalStateException(column.name() + " is a variable");
            };
        }

        @Override
        public boolean isExact() {
            return column.role() != TableColumn.Role.INDEX || set.spans().size() <= 1;
        }
    }

    /**
     * Is true where a condition on one variable is.
     *
     * @param whenAbsent whether it is true at a step that lacks the variable
     */
    record Satisfies(String variable, Condition condition, boolean whenAbsent) implements RowFilter {
        @Override
        public Restriction restrict(StepFacts step) {
            Restriction all = Restriction.all(step.ndim);
            if (step.variables != null && step.variables.contains(variable)) {
                return all.withCondition(condition);
            }
            return step.variables == null || whenAbsent ? all : Restriction.none(step.ndim);
        }

        @Override
        public boolean isExact() {
            return true;
        }
    }

    /** Stands for a test that only Spark can make. */
    record Opaque() implements RowFilter {
        @Override
        public Restriction restrict(StepFacts step) {
            return Restriction.all(step.ndim);
        }

        @Override
        public boolean isExact() {
            return false;
        }
    }
}
