#include "codec.h"
#include "product.pb.h"

CODEC(product_v1_ToHost)
CODEC(product_v1_FromHost)
CODEC(product_v1_Admin)
CODEC(product_v1_Report)
