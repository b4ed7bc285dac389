package org.jadios;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds the settings, variables and attributes of one kind of output or input, and opens datasets with them for writing
 * or reading. Used by one thread at a time. Only the opens are collective.
 *
 * <p>An engine takes its settings and operations when it opens. Variables and attributes can be defined at any time.
 *
 * <p>A path whose last part has {@code %T}, or {@code %06T} for a padded number, names a <em>series</em>: a dataset with a file for
 * each step. A dataset on S3 or a web server is named by a URI, or by the path that {@link Adios#path} makes of its URL.
 */
public interface AdiosIO {
    /** Returns the name under which this IO was declared. Local. */
    String name();

    /**
     * Chooses the format to write: {@code BP5} or {@code HDF5}. By default names ending in {@code .h5}, {@code .hdf5},
     * {@code .hdf}, {@code .vtkhdf}, {@code .nc} or {@code .nc4} are HDF5, and all others BP5.
     * Readers tell the format from the content.
     *
     * <p>{@code SST} streams from {@link #openWriter} to {@link #openStream} over the network, and both sides must name it.
     * {@code Null} drops all output. Local.
     */
    void setEngine(String engine);

    /** Sets an engine parameter. Keys ignore case. A bad value fails here; an unknown key logs a warning. Local. */
    void setParameter(String key, String value);

    /**
     * Compresses the array of the given name with {@code blosc}, {@code zstd} or the lossy {@code zfp}, under ADIOS2's parameter names. Local.
     */
    void addOperation(String variable, String operator, Map<String, String> parameters);

    /** Defines an array. A name is defined once. Local. */
    <A> Variable<A> defineVariable(String name, DataType<A, ?> type, Shape shape);

    /** Defines a global value: one per step. Local. */
    <V> Value<V> defineValue(String name, DataType<?, V> type);

    /** Defines a local value: one per rank and step. Local. */
    <V> Value<V> defineLocalValue(String name, DataType<?, V> type);

    /** Returns the array that was defined under the given name, which must be of the given type. Local. */
    <A> Variable<A> variable(String name, DataType<A, ?> type);

    /** Returns the value that was defined under the given name, which must be of the given type. Local. */
    <V> Value<V> value(String name, DataType<?, V> type);

    /**
     * Defines an attribute, or changes one from the next {@code endStep} on. Once it is stored, its type cannot
     * change. Any rank may define it; of those that do for one step, the lowest wins. Local.
     */
    void defineAttribute(Attribute attribute);

    /** Defines or changes an attribute that holds a string. Local. */
    default void defineAttribute(String name, String value) {
        defineAttribute(Attribute.of(name, DataType.STRING, value));
    }

    /** Defines or changes an attribute that holds a single value. Local. */
    default <V> void defineAttribute(String name, DataType<?, V> type, V value) {
        defineAttribute(Attribute.of(name, type, value));
    }

    /** Defines or changes an attribute that holds a copy of an array, which may be reused at once. Local. */
    default <A> void defineArrayAttribute(String name, DataType<A, ?> type, A elements) {
        defineAttribute(Attribute.ofArray(name, type, elements));
    }

    /**
     * Forgets an array or a value, so that its handle can no longer be put, and returns whether it was defined. The name can be
     * defined anew for any dataset, or file of a series, that has not been given it. Local.
     */
    boolean removeVariable(String name);

    /**
     * Forgets an attribute, and returns whether it was defined. A dataset that has stored it keeps it; later ones, and the later
     * files of a series, do not get it. Local.
     */
    boolean removeAttribute(String name);

    /**
     * Creates a dataset. One that is at that path stays whole until the first step is committed and on disk, and is then
     * replaced in one step; a writer that commits nothing leaves it alone. A file or folder there that is not a dataset is
     * an error. Of a series, this replaces the files from the first number that it writes on. Collective.
     */
    WriteEngine openWriter(Path dataset);

    /** Like {@link #openWriter(Path)}, at a URI. Collective. */
    default WriteEngine openWriter(URI dataset) {
        return openWriter(Adios.path(dataset));
    }

    /** Like {@link #openWriter}, but the path keeps what it has until {@link DraftEngine#publish}. Collective. */
    DraftEngine openDraft(Path dataset);

    /** Like {@link #openDraft(Path)}, at a URI. Collective. */
    default DraftEngine openDraft(URI dataset) {
        return openDraft(Adios.path(dataset));
    }

    /**
     * Continues a dataset after its last finished step, or creates it. The number of ranks may differ from before.
     * Collective.
     */
    WriteEngine openAppender(Path dataset);

    /**
     * Continues a dataset after its first {@code keptSteps} steps, and <em>deletes the rest</em>, to go back to a
     * checkpoint. Fails, and deletes nothing, if it has fewer, or if the variables, operations and attributes that are
     * defined by now contradict the steps that stay. {@code AppendAfterSteps} has no effect here. Collective.
     */
    WriteEngine openAppender(Path dataset, long keptSteps);

    /** Like {@link #openAppender(Path)}, at a URI. Collective. */
    default WriteEngine openAppender(URI dataset) {
        return openAppender(Adios.path(dataset));
    }

    /** Like {@link #openAppender(Path, long)}, at a URI. Collective. */
    default WriteEngine openAppender(URI dataset, long keptSteps) {
        return openAppender(Adios.path(dataset), keptSteps);
    }

    /**
     * Opens the steps that are finished now, for random access. Never waits for a writer. If a writer later replaces those
     * steps, the reader returns their old values or fails. Collective.
     *
     * @throws DamagedException if damage has cost the dataset steps, unless the parameter {@code Salvage} is on
     */
    ReadEngine openReader(Path dataset);

    /** Like {@link #openReader(Path)}, at a URI. Collective. */
    default ReadEngine openReader(URI dataset) {
        return openReader(Adios.path(dataset));
    }

    /**
     * Opens the newest whole file of a series, to restart from it, or returns nothing if no file was ever finished. The ranks
     * first verify the file together, and pass over an unfinished or damaged one with a warning. The reader has one step.
     * Collective.
     *
     * @throws DamagedException if no file is whole, and some are damaged
     */
    Optional<ReadEngine> openNewest(Path pattern);

    /** Like {@link #openNewest(Path)}, at a URI. Collective. */
    default Optional<ReadEngine> openNewest(URI pattern) {
        return openNewest(Adios.path(pattern));
    }

    /** Opens a dataset to follow its writer. Waits up to {@code OpenTimeoutSecs} for it to appear. Collective. */
    StreamEngine openStream(Path dataset);

    /** Like {@link #openStream(Path)}, at a URI. Collective. */
    default StreamEngine openStream(URI dataset) {
        return openStream(Adios.path(dataset));
    }

    /**
     * Reads a part of a {@link Query} on this rank alone, without decoding the dataset's metadata again. Fails if the part's
     * step has been overwritten since the query was split. Local.
     */
    default PieceCursor openPart(Path dataset, QueryPart part) {
        return openParts(dataset, List.of(part));
    }

    /** Like {@link #openPart(Path, QueryPart)}, for one part after another. They share open files and buffers. Local. */
    PieceCursor openParts(Path dataset, List<QueryPart> parts);

    /** Like {@link #openPart(Path, QueryPart)}, at a URI. Local. */
    default PieceCursor openPart(URI dataset, QueryPart part) {
        return openPart(Adios.path(dataset), part);
    }

    /** Reads all of a dataset on this rank alone, and checks its structure and its checksums. Local. */
    default Verification verify(Path dataset) {
        return verify(dataset, (done, total) -> {});
    }

    /** Like {@link #verify(Path)}, and reports how many of the steps are done. Local. */
    Verification verify(Path dataset, Progress progress);

    /** Like {@link #verify(Path)}, at a URI. Local. */
    default Verification verify(URI dataset) {
        return verify(Adios.path(dataset));
    }

    /** Like {@link #verify(Path, Progress)}, at a URI. Local. */
    default Verification verify(URI dataset, Progress progress) {
        return verify(Adios.path(dataset), progress);
    }

    /**
     * Plans, on this rank alone, how to close a dataset whose writer died, and to remove its partly written last step.
     * Changes nothing. Local.
     */
    Repair planRepair(Path dataset);

    /** Like {@link #planRepair(Path)}, at a URI. Local. */
    default Repair planRepair(URI dataset) {
        return planRepair(Adios.path(dataset));
    }
}
