#include "dml/builtins/absent.h"

#include "dml/support/failure.h"

#include <string.h>

static const struct {
    const char *reason;
    const char *names; /* each between blanks */
} unsupported[] = {
    {"it needs frames",
     " applySchema as.frame colnames detectSchema dropInvalidLength dropInvalidType frame"
     " freplicate getCategoricalMask map tokenize transform transformapply transformcolmap"
     " transformdecode transformencode transformmeta valueSwap "},
    {"it chooses the code to run while the script runs", " autoDiff eval evalList lineage "},
    {"it needs a cluster", " federated local paramserv "},
    {"it needs SystemDS's compressed matrices", " compress decompress quantize_compress "},
    {"it needs tensors or SQL", " sql tensor "},
    {"none of Apache's numeric scripts calls it",
     " colCountDistinctApprox countDistinctApprox einsum fft fft_linearized ifft ifft_linearized"
     " range rcm roll rowClassMeet rowCountDistinctApprox stft typeof "},
};

/* clang-format off */
static const char *const scripts[] = {
    "WoE", "WoEApply", "abstain", "adasyn", "als", "alsCG", "alsDS", "alsPredict", "alsTopkPredict",
    "ampute", "apply_pipeline", "arima", "auc", "autoencoder_2layer", "bandit", "bivar",
    "components", "confusionMatrix", "cooccurrenceMatrix", "cor", "correctTypos",
    "correctTyposApply", "cox", "cspline", "csplineCG", "csplineDS", "cvlm", "dbscan",
    "dbscanApply", "decisionTree", "decisionTreePredict", "dedup", "deepWalk", "denialConstraints",
    "differenceStatistics", "discoverFD", "dist", "dmv", "ema", "executePipeline", "f1Score", "fdr",
    "ffPredict", "ffTrain", "fit_pipeline", "fixInvalidLengths", "fixInvalidLengthsApply",
    "flattenQuantile", "frameSort", "frequencyEncode", "frequencyEncodeApply", "garch",
    "gaussianClassifier", "getAccuracy", "glm", "glmPredict", "glove", "gmm", "gmmPredict", "gnmf",
    "gridSearch", "hospitalResidencyMatch", "hyperband", "img_brightness",
    "img_brightness_linearized", "img_crop", "img_crop_linearized", "img_cutout",
    "img_cutout_linearized", "img_invert", "img_invert_linearized", "img_mirror",
    "img_mirror_linearized", "img_posterize", "img_posterize_linearized", "img_rotate",
    "img_rotate_linearized", "img_sample_pairing", "img_sample_pairing_linearized", "img_shear",
    "img_shear_linearized", "img_transform", "img_transform_linearized", "img_translate",
    "img_translate_linearized", "impurityMeasures", "imputeByFD", "imputeByFDApply", "imputeByKNN",
    "imputeByMean", "imputeByMeanApply", "imputeByMedian", "imputeByMedianApply", "imputeByMode",
    "imputeByModeApply", "incSliceLine", "independentSubnetTrain", "intersect", "km", "kmeans",
    "kmeansPredict", "knn", "knnGraph", "knnbf", "l2svm", "l2svmPredict", "lasso", "lenetPredict",
    "lenetTrain", "lm", "lmCG", "lmDS", "lmPredict", "lmPredictStats", "logSumExp", "mae", "mape",
    "matrixProfile", "mcc", "mdedup", "mice", "miceApply", "mse", "msmape", "msvm", "msvmPredict",
    "multiLogReg", "multiLogRegPredict", "na_locf", "naiveBayes", "naiveBayesPredict", "normalize",
    "normalizeApply", "nrmse", "outlier", "outlierByArima", "outlierByIQR", "outlierByIQRApply",
    "outlierBySd", "outlierBySdApply", "pageRank", "pca", "pcaInverse", "pcaTransform", "pnmf",
    "ppca", "psnr", "quantizeByCluster", "raGroupby", "raJoin", "raSelection", "randomForest",
    "randomForestPredict", "rmse", "scale", "scaleApply", "scaleMinMax", "scaleRobust",
    "scaleRobustApply", "selectByVarThresh", "ses", "setdiff", "shapExplainer", "sherlock",
    "sherlockPredict", "shortestPath", "sigmoid", "skewness", "sliceLine", "sliceLineDebug",
    "sliceLineExtract", "slicefinder", "smape", "smote", "softmax", "split", "splitBalanced",
    "sqrtMatrix", "stableMarriage", "statsNA", "steplm", "stratstats", "symmetricDifference",
    "tSNE", "toOneHot", "tomeklink", "topk_cleaning", "underSampling", "union", "univar",
    "vectorToCsv", "wer", "winsorize", "winsorizeApply", "xgboost", "xgboostPredictClassification",
    "xgboostPredictRegression",
};
/* clang-format on */

static bool has_word(const char *words, const char *word)
{
    for (const char *found = words; (found = strstr(found + 1, word));)
        if (found[-1] == ' ' && found[strlen(word)] == ' ')
            return true;
    return false;
}

ferry_status dml_builtin_check_supported(const char *name)
{
    for (size_t i = 0; i < sizeof unsupported / sizeof *unsupported; i++)
        if (has_word(unsupported[i].names, name))
            return DML_FAIL(FERRY_ERR_UNSUPPORTED, "Ferry does not support the builtin %s(): %s",
                            name, unsupported[i].reason);
    return FERRY_OK;
}

const char *dml_builtin_script_name(const char *name)
{
    return strcmp(name, "FDR") == 0 ? "fdr" : name;
}

bool dml_builtin_is_script(const char *name)
{
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++)
        if (strcmp(scripts[i], name) == 0)
            return true;
    return false;
}

void dml_builtin_offer_scripts(dml_suggestion *suggestion)
{
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++)
        dml_suggestion_offer(suggestion, scripts[i]);
}
