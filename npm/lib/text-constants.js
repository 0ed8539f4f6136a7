// The constants that both entries export.

import { constants } from './constants.js';

export const PACKAGE_VERSION = constants.packageVersion;
export const ARCHITECTURE_DOC_SOFT_SIZE_LIMIT_BYTES = constants.docSoftSizeLimitBytes;
export const DECISION_LINEAGE_CONTRACT_VERSION = constants.lineageContractVersion;
export const DECISION_RELATION_TYPES = Object.freeze(constants.relationKinds);
export const DECLARED_LINEAGE_RELATIONS = Object.freeze(constants.declaredRelationKinds);
