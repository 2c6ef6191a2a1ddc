//go:build cgo

package duckdb

/*
#include <stdint.h>
#include <stdlib.h>

// The bindings link these symbols, and declare them only under a build tag that "go install" does not set.
extern void *duckdb_data_chunk_to_arrow(void *options, void *chunk, void *array);

extern int incqlAssignText(void *vector, uint64_t index, const char *text, uint64_t length);
extern int incqlReserveList(void *vector, uint64_t capacity);

extern void incqlCallback(void *info, void *input, void *output);
extern void incqlBindScan(void *info);
extern void incqlStartScan(void *info);
extern void incqlContinueScan(void *info, void *output);
extern void incqlFreeHandle(void *box);
*/
import "C"

import (
	"runtime/cgo"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/cdata"
	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/incql/incql/ir/diag"
)

func callbackPointer() unsafe.Pointer { return C.incqlCallback }

//export incqlCallback
func incqlCallback(info, input, output unsafe.Pointer) {
	defer unmetered()()
	serve(duck.FunctionInfo{Ptr: info}, duck.DataChunk{Ptr: input}, duck.Vector{Ptr: output})
}

func setScanCallbacks(f duck.TableFunction) {
	duck.TableFunctionSetBind(f, C.incqlBindScan)
	duck.TableFunctionSetInit(f, C.incqlStartScan)
	duck.TableFunctionSetFunction(f, C.incqlContinueScan)
}

//export incqlBindScan
func incqlBindScan(info unsafe.Pointer) {
	defer unmetered()()
	bindScan(duck.BindInfo{Ptr: info})
}

//export incqlStartScan
func incqlStartScan(info unsafe.Pointer) {
	defer unmetered()()
	startScan(duck.InitInfo{Ptr: info})
}

//export incqlContinueScan
func incqlContinueScan(info, output unsafe.Pointer) {
	defer unmetered()()
	continueScan(duck.FunctionInfo{Ptr: info}, duck.DataChunk{Ptr: output})
}

// boxHandle puts a handle in C's memory, for DuckDB to keep and to pass to freeHandlePointer.
func boxHandle(handle cgo.Handle) unsafe.Pointer {
	box := C.malloc(C.size_t(unsafe.Sizeof(handle)))
	*(*cgo.Handle)(box) = handle
	return box
}

func unboxHandle(box unsafe.Pointer) cgo.Handle { return *(*cgo.Handle)(box) }

func freeHandlePointer() unsafe.Pointer { return C.incqlFreeHandle }

//export incqlFreeHandle
func incqlFreeHandle(box unsafe.Pointer) {
	unboxHandle(box).Delete()
	C.free(box)
}

// assignText copies a text into a vector, and reports whether DuckDB had room for it.
func assignText(vector duck.Vector, row int, text []byte) bool {
	return C.incqlAssignText(vector.Ptr, C.uint64_t(row), (*C.char)(unsafe.Pointer(unsafe.SliceData(text))),
		C.uint64_t(len(text))) != 0
}

// reserveList reports whether DuckDB had room for that many elements in a vector of lists.
func reserveList(vector duck.Vector, count duck.IdxT) bool {
	return C.incqlReserveList(vector.Ptr, C.uint64_t(count)) != 0
}

// exportChunk reads DuckDB's Arrow form of a chunk under Spark's schema, which has the same layout.
func exportChunk(options duck.ArrowOptions, chunk duck.DataChunk, schema *arrow.Schema) (arrow.RecordBatch, error) {
	exported := (*cdata.CArrowArray)(C.calloc(1, C.size_t(unsafe.Sizeof(cdata.CArrowArray{}))))
	defer C.free(unsafe.Pointer(exported))
	defer cdata.ReleaseCArrowArray(exported)
	failure := duck.ErrorData{Ptr: C.duckdb_data_chunk_to_arrow(options.Ptr, chunk.Ptr, unsafe.Pointer(exported))}
	if failure.Ptr != nil {
		defer duck.DestroyErrorData(&failure)
		return nil, translate(duck.ErrorDataMessage(failure))
	}
	batch, err := cdata.ImportCRecordBatchWithSchema(exported, schema)
	if err != nil {
		return nil, diag.From(err)
	}
	if err := checkRoomFor(batch); err != nil {
		batch.Release()
		return nil, err
	}
	return batch, nil
}
