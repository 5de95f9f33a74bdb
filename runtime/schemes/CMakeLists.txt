ringsmith_vector_sources(vector_sources tfhe/cpu)
set_source_files_properties(
  tfhe/BinaryPolys.cpp tfhe/Bundles.cpp tfhe/Client.cpp tfhe/EvalKeys.cpp tfhe/Sampling.cpp
  tfhe/SlotExtractor.cpp tfhe/ZeroEncryptor.cpp
  tfhe/cpu/CpuEngine.cpp tfhe/cuda/Layouts.cpp gentry_halevi/bigint/CpuProcessor.cpp
  PROPERTIES COMPILE_OPTIONS -O3)

ringsmith_layer(schemes
  SOURCES
    bgv/GammaDecoder.cpp bgv/IntegerScheme.cpp bgv/OneSlot.cpp bgv/Slots.cpp
    bfv/Entry.cpp bfv/Product.cpp bfv/ProductEnds.cpp
    ckks/Bootstrapper.cpp ckks/Ckks.cpp ckks/Hoisting.cpp ckks/LinearTransform.cpp
    ckks/NttOrder.cpp ckks/PolynomialEvaluator.cpp ckks/RotationSums.cpp
    ntru/Relinearizer.cpp
  SOURCES32
    bgv/Bits.cpp bgv/PeriodSlots.cpp
    ntru/Inverse.cpp ntru/Ntru.cpp
    switching/Extractor.cpp switching/Lookups.cpp switching/Repacker.cpp
    tfhe/BinaryPolys.cpp tfhe/Bootstrapper.cpp tfhe/Bundles.cpp tfhe/CheckedEngine.cpp
    tfhe/Client.cpp tfhe/Entry.cpp tfhe/EvalKeys.cpp tfhe/KeySwitcher.cpp tfhe/Packer.cpp
    tfhe/Roots.cpp tfhe/Sampling.cpp tfhe/SlotExtractor.cpp tfhe/SlotSwitch.cpp
    tfhe/TableLookup.cpp tfhe/Tfhe.cpp
    tfhe/ZeroEncryptor.cpp tfhe/cpu/CpuEngine.cpp tfhe/cpu/Fourier.cpp tfhe/cpu/Kernels.cpp
    ${vector_sources} tfhe/cuda/Layouts.cpp
    gentry_halevi/Addition.cpp gentry_halevi/Decryptor.cpp gentry_halevi/Encryptor.cpp
    gentry_halevi/Entry.cpp gentry_halevi/EvalKey.cpp gentry_halevi/GentryHalevi.cpp
    gentry_halevi/Inversion.cpp gentry_halevi/Keys.cpp gentry_halevi/Recryptor.cpp
    gentry_halevi/bigint/BilinearForms.cpp gentry_halevi/bigint/CheckedProcessor.cpp
    gentry_halevi/bigint/CpuProcessor.cpp gentry_halevi/bigint/Fractions.cpp
    gentry_halevi/bigint/Multiplier.cpp gentry_halevi/bigint/Residues.cpp
  CUDA32
    tfhe/cuda/CudaEngine.cpp tfhe/cuda/Launches.cu
    gentry_halevi/bigint/cuda/GpuProcessor.cpp gentry_halevi/bigint/cuda/GridLaunch.cu
  NO_CUDA tfhe/cuda/NoCuda.cpp gentry_halevi/bigint/cuda/NoCuda.cpp
  KERNELS
    bgv/Kernels.h AddConstant FillBlanks FindLarge GatherConstant
    bfv/Kernels.h TensorProduct
    ckks/EvalKernels.h ckks::AddTurned ckks::GatherWords ckks::SumOfProducts
    ckks/RotationKernels.h ckks::BabySteps<1> ckks::BabySteps<2> ckks::BabySteps<4>
      ckks::GiantStep ckks::SumOfRotations
    ckks/Kernels.h AddRoundedReals DigitsToReals
    ntru/Kernels.h AddKeyProduct
  KERNELS32
    CentredParity StridedOr SubstitutePower
    bgv/PeriodKernels.h AddCentred JoinDigits PeriodPass
    switching/Kernels.h ConstantAsLwe PlainTimesCiphertexts RoundReals SlotSelectors TiledDiagonals
      TopDigits
    tfhe/SlotKernels.h tfhe::SampleSlots tfhe::SelectSlots tfhe::WriteSelectors)
