package schema_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/schema"
)

func ExampleLoader_Load() {
	files := fstest.MapFS{"imu.rho": {Data: []byte(`
		namespace imu.v2
		message Sample {
			at_ms: u32    // since power-on
			axes: i16[3]  // in milli-g
		}`)}}
	s, err := schema.Loader{FS: files}.Load("imu.rho")
	if err != nil {
		log.Fatal(err)
	}
	sample, err := s.Message("imu.v2.Sample")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sample.WireSize(), "bytes")
	for _, field := range sample.Fields {
		fmt.Println(field.Offset, field.Name, field.Type, field.Doc)
	}
	// Output:
	// 11 bytes
	// 1 at_ms u32 since power-on
	// 5 axes i16[3] in milli-g
}
