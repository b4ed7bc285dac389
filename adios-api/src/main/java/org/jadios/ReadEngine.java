package org.jadios;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.stream.IntStream;

/**
 * Reads any part of any finished step. Several threads may use one reader. Only {@link #loadStep} is collective: any
 * other call fetches the metadata that it needs, if that was not loaded.
 *
 * <p>Values can be read as arrays too: a global value has one element, and a local value one per writing rank.
 *
 * <p>A variable or attribute is found with or without the leading slash of its name, unless the dataset has both.
 */
public interface ReadEngine extends AutoCloseable {
    /** Returns facts about the dataset as a whole. Local. */
    DatasetInfo info();

    /** Returns the number of finished steps. They are numbered from 0. Local. */
    long stepCount();

    /** Returns the file of a series that holds a step, and for any other dataset its own path. Local. */
    Path file(long step);

    /** Returns the number in the name of {@link #file}, and for a dataset that is no series the step itself. Local. */
    long fileNumber(long step);

    /**
     * Has one rank read a step's metadata and attributes for all, so that the others open only data files. Look
     * variables up after this call. Collective.
     */
    void loadStep(long step);

    /** Returns the variables of all steps, or of a stream's current step, by name. Local. */
    List<Variable<?>> variables();

    /** Returns the variables that one step has, by name. Local. */
    List<Variable<?>> variables(long step);

    /** Returns the variable of the given name, if any step has it, or if a stream's current step does. Local. */
    Optional<Variable<?>> findVariable(String name);

    /** Returns the variable of the given name, which must exist and be of the given type. Local. */
    <A> Variable<A> variable(String name, DataType<A, ?> type);

    /** Returns the global or local value of the given name, which must exist and be of the given type. Local. */
    <V> Value<V> value(String name, DataType<?, V> type);

    /** Returns the steps that have the variable, in ascending order. Local. */
    long[] steps(Variable<?> variable);

    /**
     * Returns the extents at a step: none for a global value. A local array has no shape, only {@link #blocks}. Local.
     */
    long[] shape(Variable<?> variable, long step);

    /**
     * Returns the {@link Shape} that would define the array as it is at a step. For a joined array it names the joined
     * dimension. Local.
     */
    Shape definition(Variable<?> variable, long step);

    /** Returns the blocks of a step, by rank and then by put. Local. */
    List<Block> blocks(Variable<?> variable, long step);

    /**
     * Returns the least and greatest element of a step's blocks, if there are any and the dataset records them. After a
     * lossy {@linkplain #operators operator} jadios records those of the values that are read. ADIOS2 records those that were
     * put, so they are inexact there. Local.
     */
    Optional<MinMax> minMax(Variable<?> variable, long step);

    /**
     * Returns the names of the operators that were applied to an array at a step. This can read each block's first
     * bytes. Local.
     */
    SortedSet<String> operators(Variable<?> variable, long step);

    /** Returns the attributes as of the last step, or of a stream's current step, by name. Local. */
    SortedMap<String, Attribute> attributes();

    /** Returns the attributes as they were at one step, by name. Local. */
    SortedMap<String, Attribute> attributes(long step);

    /**
     * Returns the attributes of a step that an earlier step lacks or has with another value, by name. Step -1 has none. Going
     * through the steps this way costs only as much as they change, however many attributes a run has collected. Local.
     */
    SortedMap<String, Attribute> changedAttributes(long earlier, long step);

    /** Returns the attribute of the given name from {@link #attributes()}, which must exist. Local. */
    Attribute attribute(String name);

    /** Returns the attribute of the given name as it was at one step, which must have it. Local. */
    Attribute attribute(String name, long step);

    /**
     * Returns the box that a selection covers in its first step: for a share, where this part lies in the whole.
     * Strides do not change it. Local.
     */
    Box resolve(Variable<?> variable, Selection selection);

    /**
     * Returns the parts of the box that {@link #resolve} gives which no block covers, as boxes that do not overlap. Reads only
     * metadata. Local.
     */
    List<Box> holes(Variable<?> variable, Selection selection);

    /**
     * Starts a query that delivers the given variables, of which there may be none. They and those of its condition have one
     * shape, but one that is only delivered may have further dimensions, as [n, 3] beside [n]. Local.
     */
    Query query(String... variables);

    /** Returns the selected elements in a new array. Local. */
    <A> A get(Variable<A> variable, Selection selection);

    /**
     * Reads the selected elements into an array of exactly their number. For a larger one see {@link Memory#first}. The
     * array is filled, and may be reused, on return. Local.
     */
    <A> void get(Variable<A> variable, Selection selection, A into);

    /**
     * Reads the selected elements into the given memory, which may be reused on return. After a failure its selected
     * part is undefined. Local.
     */
    <A> void get(Variable<A> variable, Selection selection, Memory<A> into);

    /**
     * Returns the selected elements of any {@linkplain DataType#isReal() real} type as doubles, in a new array. Unsigned
     * ones have their true value. Integers beyond 2<sup>53</sup> are rounded. Local.
     */
    default <A> double[] getAsDoubles(Variable<A> variable, Selection selection) {
        if (!variable.type().isReal()) {
            throw new UsageException("Cannot read '%s' of %s as doubles: it is of type %s"
                    .formatted(variable.name(), info().path(), variable.type()));
        }
        return variable.type().toDoubles(get(variable, selection));
    }

    /**
     * Like {@link #getAsDoubles}, but returns the values that netCDF's attributes say the elements stand for: NaN for {@code
     * _FillValue} and {@code missing_value}, and otherwise the element times {@code scale_factor}, plus {@code add_offset}.
     * {@code _Unsigned} is heeded, and so is netCDF's default fill value for floating point.
     * Each step is unpacked with the attributes that it had. Local.
     */
    default <A> double[] getUnpacked(Variable<A> variable, Selection selection) {
        if (!variable.type().isReal()) {
            throw new UsageException("Cannot unpack '%s' of %s: it is of type %s"
                    .formatted(variable.name(), info().path(), variable.type()));
        }
        A stored = get(variable, selection);
        double[] values = variable.type().toDoubles(stored);
        long first = selection.firstStep().orElseGet(() -> {
            if (this instanceof StreamEngine stream && !Selection.Internal.isAtLastStep(selection)) {
                return stream.currentStep();
            }
            long[] steps = steps(variable);
            return steps[steps.length - 1];
        });
        long[] written = Selection.Internal.isOverWrittenSteps(selection)
                ? Selection.Internal.writtenSteps(selection, steps(variable))
                : null;
        int perStep = (int) (values.length / (written != null ? written.length : selection.stepCount()));
        for (int from = 0; from < values.length; from += perStep) {
            new Conventions(attributes(written != null ? written[from / perStep] : first + from / perStep), variable)
                    .unpack(variable.type(), stored, from, from + perStep, values);
        }
        return values;
    }

    /**
     * Returns the names of an enumeration's values, from the attributes {@code enum_names} and {@code enum_values} as which
     * HDF5's are shown. It is empty for any other variable. Local.
     */
    default Map<Long, String> enumNames(Variable<?> variable) {
        return new Conventions(attributes(), variable).enumNames();
    }

    /**
     * Returns a name for each dimension that an array has at a step, from netCDF's dimensions, HDF5's dimension scales and
     * labels, or the attribute {@code _ARRAY_DIMENSIONS}. A dimension without a name has an empty one. Local.
     */
    default List<String> dimensionNames(Variable<?> variable, long step) {
        List<String> known = new Conventions(attributes(step), variable).dimensionNames();
        return IntStream.range(0, shape(variable, step).length)
                .mapToObj(d -> d < known.size() ? known.get(d) : "")
                .toList();
    }

    /** Returns a global value at a stream's current step, or at the only step that has it. Local. */
    <V> V get(Value<V> value);

    /** Returns a global value at one step. Local. */
    <V> V get(Value<V> value, long step);

    /** Returns one value: of a local value, that of {@link Selection#block(int)}. Local. */
    <V> V get(Value<V> value, Selection selection);

    /** Returns an empty batch, to run several gets together. Local. */
    ReadBatch batch();

    /** Closes the files. Closing again does nothing. Local. */
    @Override
    void close();
}
