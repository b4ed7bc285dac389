package org.jadios.hdf5.write;

import java.util.List;
import java.util.Map;
import org.jadios.Attribute;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.StoredVariable;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.CommitRecord;

/** Decides, on rank 0, which groups, datasets and attributes a step becomes, and encodes them. There is one per layout. */
interface LayoutWriter {
    /** Returns how the steps that were kept at the open declare their variables. */
    Map<String, Declaration> keptDeclarations();

    /** Returns the attributes in force after those steps. */
    Map<String, Attribute> keptAttributes();

    /** Fails if the layout cannot hold these new variables, or new or changed attributes. Changes nothing. */
    void admit(List<Declaration> variables, List<Attribute> attributes);

    /** Takes on a step's attributes, and fails if its variables do not fit. Called before any of its bytes are written. */
    void beginStep(long step, List<GatheredVariable> variables, List<Attribute> attributes);

    /** Returns how one of the step's arrays is to be stored. */
    default ArrayStorage storageOf(GatheredVariable array, boolean checksums) {
        return new ArrayStorage(array.compression(), null, checksums);
    }

    /** Encodes the step. Returns its {@link CommitRecord#addedGroup}. */
    long writeStep(MetadataBuffer out, long step, List<WrittenArray> arrays, List<StoredVariable> values);

    /** Encodes the root group and whatever else has changed, and returns the root's address. */
    long writeRoot(MetadataBuffer out, long stepCount);
}
