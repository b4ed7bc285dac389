package org.jadios.hdf5.parse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jadios.AdiosException;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.hdf5.parse.StoredSelection.Unlimited;
import org.jadios.storage.MemoryBudget;

/**
 * Works out the extents of a virtual dataset, and which source each of its parts comes from. An unlimited mapping reaches as far
 * as its sources do now, so those are opened at once. Any other source is opened when it is asked for.
 */
public final class VirtualLayout {
    /** How deeply virtual datasets may be the sources of others. */
    public static final int MAX_NESTING = 16;

    /** About how many bytes of heap one source of a series takes. */
    private static final long PART_BYTES = 1024;

    private final Hdf5File file;
    private final LinkResolver links;
    private final long[] extents;
    private final List<Part> parts = new ArrayList<>();

    /** Some elements of the virtual dataset, and their source. */
    public static final class Part {
        private final String file;
        private final String dataset;
        private final StoredSelection source;
        private final SpanTree target;

        private Part(VirtualMapping mapping, long block, StoredSelection source, SpanTree target) {
            file = VirtualMapping.expand(mapping.file(), block);
            dataset = VirtualMapping.expand(mapping.dataset(), block);
            this.source = source;
            this.target = target;
        }

        /** Returns the elements of the virtual dataset. */
        public SpanTree target() {
            return target;
        }

        /** Returns the source's path and file, for messages. */
        public String sourceName() {
            return file.equals(VirtualMapping.SAME_FILE) ? dataset : dataset + " of " + file;
        }

        /** Returns the elements of the source, given its extents. */
        public SpanTree source(long[] extents) {
            SpanTree elements = source instanceof StoredSelection.Limited limited ? limited.elements() : null;
            if (source instanceof StoredSelection.All && Box.ofCount(extents).elementCount() > 0) {
                elements = StoredSelection.all(extents);
            }
            if (elements == null
                    || elements.ndim() != Math.max(1, extents.length)
                    || (elements.elementCount() != target.elementCount() && !hasOnlyMoreRows(extents))) {
                throw new NotFoundException(
                        "its extents " + Arrays.toString(extents) + " do not fit the part that is mapped from it");
            }
            return elements;
        }

        /** Returns whether a source that is mapped whole has since grown, in a way that moved none of its elements. */
        private boolean hasOnlyMoreRows(long[] extents) {
            long[] shape = target.bounds().count();
            int first = shape.length - extents.length;
            return source instanceof StoredSelection.All
                    && first >= 0
                    && extents.length > 0
                    && Arrays.equals(shape, first + 1, shape.length, extents, 1, extents.length)
                    && Box.ofCount(extents).elementCount() > target.elementCount();
        }
    }

    /** A mapping with a source for each block, of which so many were found. */
    private record Series(VirtualMapping mapping, Unlimited target, long blocks) {}

    /** Resolves a virtual dataset. */
    public static VirtualLayout of(Hdf5Dataset dataset) {
        Hdf5File file = dataset.file();
        return file.guard(
                dataset.what(), () -> new VirtualLayout(dataset, new LinkResolver(file.root()), new HashMap<>(), 0));
    }

    /** The map has the extents of the virtual sources that were resolved on the way. */
    private VirtualLayout(Hdf5Dataset dataset, LinkResolver links, Map<Hdf5Object, long[]> nested, int depth) {
        if (depth > MAX_NESTING) {
            throw tooDeep();
        }
        this.links = links;
        file = dataset.file();
        extents = dataset.storedExtents();
        boolean[] unlimited = new boolean[extents.length];
        List<Series> allSeries = new ArrayList<>();
        for (VirtualMapping mapping : dataset.mappings()) {
            if (mapping.target() instanceof Unlimited target) {
                checkDimensions(target.start().length);
                unlimited[target.dimension()] = true;
                if (mapping.source() instanceof Unlimited source) {
                    addGrowing(mapping, source, target, nested, depth);
                } else {
                    allSeries.add(addSeries(mapping, target));
                }
            } else if (mapping.target() instanceof StoredSelection.Limited target) {
                checkDimensions(target.elements().ndim());
                parts.add(new Part(mapping, 0, mapping.source(), target.elements()));
            } else if (mapping.target() instanceof StoredSelection.All
                    && Box.ofCount(extents).elementCount() > 0) {
                parts.add(new Part(mapping, 0, mapping.source(), StoredSelection.all(extents)));
            }
        }
        for (int d = 0; d < extents.length; d++) {
            extents[d] = unlimited[d] ? 0 : extents[d];
        }
        for (Part part : parts) {
            Box bounds = part.target.bounds();
            for (int d = 0; d < extents.length; d++) {
                extents[d] = unlimited[d] ? Math.max(extents[d], bounds.end(d)) : extents[d];
            }
        }
        long unused = Hdf5Dataset.countBytes(extents, dataset.element().size());
        allSeries.forEach(this::addMissingBlocks);
    }

    /** Returns the error for virtual datasets that are nested more than {@link #MAX_NESTING} deep. */
    public static UnsupportedException tooDeep() {
        return new UnsupportedException(
                "virtual datasets are their own sources, or are nested more than " + MAX_NESTING + " deep");
    }

    private void checkDimensions(int ndim) {
        if (ndim != extents.length) {
            throw new DamagedException("it has " + extents.length + " dimensions, but a mapping has " + ndim);
        }
    }

    private void addGrowing(
            VirtualMapping mapping, Unlimited source, Unlimited target, Map<Hdf5Object, long[]> nested, int depth) {
        Hdf5Object object = find(VirtualMapping.expand(mapping.file(), 0), VirtualMapping.expand(mapping.dataset(), 0));
        long[] found = nested.get(object);
        if (found == null) {
            Hdf5Dataset dataset = object.dataset();
            found = dataset.followsItsSources()
                    ? new VirtualLayout(dataset, links, nested, depth + 1).extents
                    : dataset.storedExtents();
            nested.put(object, found);
        }
        if (found.length != source.start().length) {
            throw new DamagedException("its source " + mapping.dataset() + " has " + found.length + " dimensions");
        }
        long indices = source.indicesBelow(found[source.dimension()]);
        if (indices > 0) {
            parts.add(new Part(
                    mapping, 0, new StoredSelection.Limited(source.part(0, indices)), target.part(0, indices)));
        }
    }

    /** As in HDF5, a series ends before its first missing source. It must have one source at least. */
    private Series addSeries(VirtualMapping mapping, Unlimited target) {
        if (!mapping.isSeries()) {
            throw new DamagedException("an unlimited mapping has a single limited source");
        }
        boolean namesDatasets = VirtualMapping.hasNumber(mapping.dataset());
        Hdf5Object previous = null;
        for (long block = 0; ; block++) {
            Part part =
                    new Part(mapping, block, mapping.source(), target.part(block, target.block()[target.dimension()]));
            try {
                Hdf5Object source = find(part.file, part.dataset);
                // All the folders of "/gone/%b/a.h5" would be taken to have moved to one, without end.
                if (!namesDatasets
                        && source.equals(previous)
                        && !file.linkedFiles().liesAsNamed(file, part.file)) {
                    throw new UnsupportedException("the folders of its sources " + mapping.file() + " are missing");
                }
                previous = source;
            } catch (NotFoundException e) {
                if (block == 0) {
                    throw e;
                }
                return new Series(mapping, target, block);
            }
            parts.add(part);
            MemoryBudget.ONE_ALLOCATION.admit(PART_BYTES * parts.size(), "The list of its sources");
        }
    }

    /** Where other mappings reach further than a series, its blocks get its missing source, so that reading them fails. */
    private void addMissingBlocks(Series series) {
        Unlimited target = series.target;
        long missing =
                target.indicesBelow(extents[target.dimension()]) - series.blocks * target.block()[target.dimension()];
        if (missing > 0) {
            parts.add(
                    0,
                    new Part(
                            series.mapping,
                            series.blocks,
                            new StoredSelection.None(),
                            target.part(series.blocks, missing)));
        }
    }

    private Hdf5Object find(String fileName, String path) {
        Hdf5File source = fileName.equals(VirtualMapping.SAME_FILE)
                ? file
                : file.linkedFiles().open(file, fileName);
        Hdf5Object object = links.find(source, path);
        if (!object.isDataset()) {
            throw new NotFoundException(path + " in " + source.path() + " is no dataset");
        }
        return object;
    }

    /** Returns the extents. */
    public long[] extents() {
        return extents.clone();
    }

    /** Returns the parts. Where they overlap, the later one counts. */
    public List<Part> parts() {
        return parts;
    }

    /** Opens the source of a part. Thread-safe. */
    public synchronized Hdf5Dataset open(Part part) {
        return find(part.file, part.dataset).dataset();
    }

    /**
     * Returns the shape of chunks in which the dataset is read well. They are those of the first source if it has any, so that
     * each is decoded once, and end where parts that lie side by side do, so that a box opens no source beside it.
     */
    long[] chunkShape() {
        long[] shape = extents.clone();
        long[] ofSource = firstChunkShape();
        for (int d = shape.length - 1, s = ofSource.length - 1; d >= 0 && s >= 0; d--, s--) {
            shape[d] = Math.min(shape[d], ofSource[s]);
        }
        long[] divisors = new long[shape.length];
        long[] narrowest = extents.clone();
        for (Part part : parts) {
            Box bounds = part.target.bounds();
            for (int d = 0; d < shape.length; d++) {
                divisors[d] = gcd(gcd(divisors[d], bounds.start(d)), bounds.end(d) < extents[d] ? bounds.end(d) : 0);
                narrowest[d] = Math.min(narrowest[d], bounds.count(d));
            }
        }
        for (int d = 0; d < shape.length; d++) {
            boolean aligns = divisors[d] > 0 && divisors[d] >= narrowest[d] / 8 && divisors[d] < shape[d];
            boolean sideBySide = d > 0 || ofSource.length > 0;
            shape[d] = Math.max(1, aligns && sideBySide ? divisors[d] : shape[d]);
        }
        return shape;
    }

    private long[] firstChunkShape() {
        try {
            return parts.isEmpty() ? new long[0] : open(parts.get(0)).chunkShape();
        } catch (AdiosException e) {
            // Whoever reads that part gets the error.
            return new long[0];
        }
    }

    private static long gcd(long a, long b) {
        return b == 0 ? a : gcd(b, a % b);
    }
}
