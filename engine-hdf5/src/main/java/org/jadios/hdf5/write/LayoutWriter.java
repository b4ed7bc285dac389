package org.jadios.hdf5.write;

import java.util.List;
import java.util.Map;
import org.jadios.Attribute;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.StoredVariable;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.CommitRecord;

/** Decides, on rank 0, which groups, datasets and attributes a step becomes, and encodes them. There is one per layout. */
interface LayoutWriter {
    /** Writers and readers hold some padded strings of an array in memory at a time. */
    int MAX_STRING_BYTES = 64 << 20;

    /** Returns how the steps that were kept at the open declare their variables. */
    Map<String, Declaration> keptDeclarations();

    /** Returns the attributes in force after those steps. */
    Map<String, Attribute> keptAttributes();

    /** Fails if the layout cannot hold these new variables, or new or changed attributes. Changes nothing. */
    void admit(List<Declaration> variables, List<Attribute> attributes);

    /** Takes on a step's attributes, and fails if its variables do not fit. Called before any of its bytes are written. */
    void beginStep(long step, List<GatheredVariable> variables, List<Attribute> attributes);

    /**
     * Returns the size of the strings of an array. It is a power of two like that of any element, so that pieces and pages hold
     * whole ones, unless each is a chunk of its own. It is not 1, since strings of one letter are netCDF's chars.
     */
    default int stringWidth(String name, int longest) {
        if (longest > MAX_STRING_BYTES) {
            throw new UnsupportedException(
                    "'%s' has a string of %s bytes, and those of an array in HDF5 may have %s. BP5 has no such limit"
                            .formatted(name, longest, MAX_STRING_BYTES));
        }
        return longest > ArrayPlan.CHUNK_BYTES ? longest : Integer.highestOneBit(2 * Math.max(2, longest) - 1);
    }

    /** Returns how one of the step's arrays is to be stored. */
    default ArrayStorage storageOf(GatheredVariable array, boolean checksums) {
        return new ArrayStorage(array.compression(), null, checksums);
    }

    /** Encodes the step. Returns its {@link CommitRecord#addedGroup}. */
    long writeStep(MetadataBuffer out, long step, List<WrittenArray> arrays, List<StoredVariable> values);

    /** Encodes the root group and whatever else has changed, and returns the root's address. */
    long writeRoot(MetadataBuffer out, long stepCount);
}
